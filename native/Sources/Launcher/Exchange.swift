import Foundation

typealias Message = [String: Any]

/// A request's id. Numbers and strings never equal each other.
enum RequestID: Hashable {
  case number(NSNumber)
  case text(String)

  init?(_ value: Any?) {
    if let text = value as? String {
      self = .text(text)
    } else if let number = value as? NSNumber {
      self = .number(number)
    } else {
      return nil
    }
  }

  var json: Any {
    switch self {
    case .number(let number): return number
    case .text(let text): return text
    }
  }
}

struct Request {
  let id: RequestID
  let method: String
  let params: Message?

  init?(_ message: Message) {
    guard let id = RequestID(message["id"]), let method = message["method"] as? String else { return nil }
    self.id = id
    self.method = method
    params = message["params"] as? Message
  }
}

/// The messages on one line. The requests of a batch get their answers in one list.
struct Exchange {
  let isBatch: Bool
  /// None if the line is not JSON.
  let messages: [Message]
  /// Those that still want an answer.
  var requests: [Request]

  init(_ line: Data) {
    let json = Exchange.parse(line)
    let batch = json as? [Any]
    isBatch = batch != nil
    messages = (batch ?? [json ?? NSNull()]).compactMap { $0 as? Message }
    requests = messages.compactMap { Request($0) }
  }

  private static func parse(_ line: Data) -> Any? {
    if let json = try? JSONSerialization.jsonObject(with: line) { return json }
    // JavaScript lets half a surrogate pair into JSON, and Foundation then rejects the whole line.
    let mended = String(decoding: line, as: UTF8.self).replacingOccurrences(
      of: #"\\u[dD][89a-fA-F]"#, with: #"\\u00"#, options: .regularExpression)
    return try? JSONSerialization.jsonObject(with: Data(mended.utf8))
  }
}
