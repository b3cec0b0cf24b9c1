import Foundation

/// Two big-endian 32-bit lengths, then that much JSON, then that many raw bytes.
struct Frame {
  let json: Data
  var bytes = Data()
}

enum Streams {
  private static let output = DispatchQueue(label: "output")

  /// The next frame on standard input, or nil once it has closed.
  static func read() -> Frame? {
    guard let jsonCount = readLength(), let byteCount = readLength(),
      let json = read(jsonCount), let bytes = read(byteCount)
    else { return nil }
    return Frame(json: json, bytes: bytes)
  }

  /// Never blocks, so that a slow reader cannot hold up the event tap and with it the person's typing.
  static func write(_ frame: Frame) {
    output.async {
      for part in [length(of: frame.json) + length(of: frame.bytes) + frame.json, frame.bytes] {
        try? FileHandle.standardOutput.write(contentsOf: part)
      }
    }
  }

  static func emit(_ event: Event) {
    if let json = try? JSONEncoder().encode(event) { write(Frame(json: json)) }
  }

  private static func length(of data: Data) -> Data {
    withUnsafeBytes(of: UInt32(data.count).bigEndian) { Data($0) }
  }

  private static func readLength() -> Int? {
    read(4)?.reduce(0) { (length: Int, byte: UInt8) in length << 8 | Int(byte) }
  }

  private static func read(_ count: Int) -> Data? {
    var buffer = [UInt8](repeating: 0, count: count)
    return fread(&buffer, 1, count, stdin) == count ? Data(buffer) : nil
  }
}
