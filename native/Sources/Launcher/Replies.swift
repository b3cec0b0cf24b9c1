import Foundation

/// What the launcher says in the host's stead.
enum Replies {
  static let messageBytes = 10 * 1024 * 1024

  static func result(_ id: RequestID, _ result: Message) -> Message {
    ["jsonrpc": "2.0", "id": id.json, "result": result]
  }

  static func error(_ id: RequestID?, code: Int, _ message: String) -> Message {
    let error: Message = ["code": code, "message": message]
    return ["jsonrpc": "2.0", "id": id?.json ?? NSNull(), "error": error]
  }

  /// For a request that the host took and never answered.
  static func unanswered(_ request: Request) -> Message {
    guard request.method == "tools/call" else {
      return error(request.id, code: -32000, "Offhand quit or restarted before it answered. Try again.")
    }
    let text =
      "Offhand quit or restarted during this call, so it may or may not have acted. "
      + "Read the window again before you repeat it."
    return lostCall(request.id, text, outcome: "unknown", effect: "unknown", stage: "target")
  }

  /// For a request that never reached a host.
  static func unsent(_ request: Request, cause: String) -> Message {
    guard request.method == "tools/call" else { return error(request.id, code: -32000, cause) }
    return lostCall(request.id, cause, outcome: "refused", effect: "not-applied", stage: "validation")
  }

  /// A request's id lies before or after its params, so one of the line's two ends holds it.
  static func oversized(head: Data, tail: Data) -> Message {
    let id = #""id"\s*:\s*(-?\d+|"[^"\\]*")"#
    let plain = #""\w+"\s*:\s*"[^"\\]*""#
    let found =
      findID(#"^\s*\{\s*(?:\#(plain)\s*,\s*)*\#(id)\s*,"#, in: head)
      ?? findID(#",\s*\#(id)\s*(?:,\s*\#(plain)\s*)*\}\s*$"#, in: tail)
    let text = "The message is too large: the limit is 10 MiB. Nothing was done. Send less at a time."
    return error(found, code: -32600, text)
  }

  private static func findID(_ pattern: String, in edge: Data) -> RequestID? {
    let text = String(decoding: edge, as: UTF8.self)
    let whole = NSRange(text.startIndex..., in: text)
    guard let match = try? NSRegularExpression(pattern: pattern).firstMatch(in: text, range: whole),
      let range = Range(match.range(at: 1), in: text)
    else { return nil }
    return RequestID(
      try? JSONSerialization.jsonObject(with: Data(text[range].utf8), options: .fragmentsAllowed))
  }

  /// A tool call gets a result with a receipt, which its model can read.
  private static func lostCall(
    _ id: RequestID, _ text: String, outcome: String, effect: String, stage: String
  )
    -> Message
  {
    let receipt = ["outcome": outcome, "effect": effect, "stage": stage, "code": "host_unavailable"]
    let content = [["type": "text", "text": "\(outcome) (host_unavailable): \(text)"]]
    return result(id, ["content": content, "isError": true, "_meta": ["offhand/receipt": receipt]])
  }
}
