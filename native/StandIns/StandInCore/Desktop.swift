// Declares nothing of Apple's. Every stand-in hands its calls to the in-memory desktop that the test
// holds (test/native/mac/), which so outlives a helper that is killed.
import Foundation

/// A JSON value that reads as empty wherever it is not what was asked for.
@dynamicMemberLookup
public struct Answer {
  public let raw: Any?

  public subscript(dynamicMember key: String) -> Answer { Answer(raw: (raw as? [String: Any])?[key]) }
  public var exists: Bool { raw != nil && !(raw is NSNull) }
  public var list: [Answer] { (raw as? [Any] ?? []).map { Answer(raw: $0) } }
  public var string: String? { raw as? String }
  public var double: Double { (raw as? NSNumber)?.doubleValue ?? 0 }
  public var int: Int { Int(double) }
  public var bool: Bool { double != 0 }
  public var data: Data? { string.flatMap { Data(base64Encoded: $0) } }
  public var point: CGPoint { CGPoint(x: self.x.double, y: self.y.double) }
  public var size: CGSize { CGSize(width: self.width.double, height: self.height.double) }
  public var rect: CGRect { CGRect(origin: point, size: size) }
  public var failure: Error? {
    self.failed.string.map { NSError(domain: "StandIn", code: 1, userInfo: [NSLocalizedDescriptionKey: $0]) }
  }
}

public enum Desktop {
  private static let lock = NSLock()
  private static var idle = [Line]()

  /// Blocks until the desktop answers, as a call into another process does.
  @discardableResult
  public static func call(_ name: String, _ arguments: [String: Any?] = [:]) -> Answer {
    let line = lock.withLock { idle.popLast() } ?? Line()
    defer { lock.withLock { idle.append(line) } }
    line.send(name, arguments)
    return line.receive()
  }

  /// Hands over whatever the desktop announces under the name from now on.
  public static func listen(_ name: String, _ arguments: [String: Any?], _ handle: @escaping (Answer) -> Void)
  {
    let line = Line()
    line.send(name, arguments)
    _ = line.receive()
    Thread.detachNewThread {
      while true { handle(line.receive()) }
    }
  }
}

private final class Line {
  private let stream: UnsafeMutablePointer<FILE>

  init() {
    let path = ProcessInfo.processInfo.environment["STAND_IN_DESKTOP"] ?? ""
    let descriptor = socket(AF_UNIX, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
    var address = sockaddr_un()
    address.sun_family = sa_family_t(AF_UNIX)
    withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.utf8) }
    let status = withUnsafeBytes(of: address) {
      connect(descriptor, $0.baseAddress!.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count))
    }
    precondition(status == 0, "STAND_IN_DESKTOP names no desktop.")
    stream = fdopen(descriptor, "r")
  }

  func send(_ name: String, _ arguments: [String: Any?]) {
    let message: [String: Any] = [
      "name": name, "caller": Int(getpid()), "args": arguments.compactMapValues { $0 },
    ]
    let json = try! JSONSerialization.data(withJSONObject: message)
    try? FileHandle(fileDescriptor: fileno(stream)).write(contentsOf: json + [10])
  }

  func receive() -> Answer {
    var text: UnsafeMutablePointer<CChar>?
    var capacity = 0
    let count = getline(&text, &capacity, stream)
    guard count > 0, let text else { _exit(70) }
    defer { free(text) }
    let json = Data(bytes: text, count: count)
    return Answer(raw: try! JSONSerialization.jsonObject(with: json, options: .fragmentsAllowed))
  }
}
