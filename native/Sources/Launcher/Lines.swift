import AppKit
import Foundation

enum Line {
  case whole(Data)
  /// The two ends of a line that was too long to keep.
  case oversized(head: Data, tail: Data)
}

private let newline: UInt8 = 10
private let edgeBytes = 512

/// Hands over each line that is not blank until the input ends, and never holds more than `limit` of one.
func readLines(from descriptor: Int32, limit: Int = .max, _ handle: (Line) -> Void) {
  var buffer = [UInt8](repeating: 0, count: 65_536)
  var line = Data()
  var head: Data?

  func add(_ piece: ArraySlice<UInt8>) {
    line.append(contentsOf: piece)
    guard head != nil || line.count > limit else { return }
    head = head ?? Data(line.prefix(edgeBytes))
    line = Data(line.suffix(edgeBytes))
  }
  func finish() {
    autoreleasepool {
      if let head {
        handle(.oversized(head: head, tail: line))
      } else if line.contains(where: { $0 > 32 }) {
        handle(.whole(line))
      }
    }
    line = Data()
    head = nil
  }

  while true {
    let count = read(descriptor, &buffer, 65_536)
    if count < 0, mayGoOn(descriptor, POLLIN) { continue }
    if count <= 0 { return finish() }
    var rest = buffer[..<count]
    while let end = rest.firstIndex(of: newline) {
      add(rest[..<end])
      finish()
      rest = rest[(end + 1)...]
    }
    add(rest)
  }
}

/// False once nobody reads.
func writeLine(_ line: Data, to descriptor: Int32) -> Bool {
  var rest = ArraySlice(line) + [newline]
  while !rest.isEmpty {
    let count = rest.withUnsafeBytes { write(descriptor, $0.baseAddress, $0.count) }
    if count < 0, !mayGoOn(descriptor, POLLOUT) { return false }
    rest = rest.dropFirst(max(count, 0))
  }
  return true
}

/// After a failed read or write. A client may hand us streams that do not block.
private func mayGoOn(_ descriptor: Int32, _ event: Int32) -> Bool {
  guard errno == EAGAIN else { return errno == EINTR }
  var wanted = pollfd(fd: descriptor, events: Int16(event), revents: 0)
  _ = poll(&wanted, 1, -1)
  return true
}
