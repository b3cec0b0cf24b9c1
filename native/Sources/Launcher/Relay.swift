import Foundation

/// Carries one client's messages to whichever host is running, and hides a change of host from it.
/// The main thread writes to the host, and a thread for each connection reads from it.
final class Relay: @unchecked Sendable {
  private static let replayID = "offhand/replay"
  private static let resumeKey = "offhand/resume"

  private let reach: () throws -> Int32
  private let reading = DispatchGroup()
  private let output = NSLock()
  private var host: Int32?
  /// The params of the client's `initialize`.
  private var greeting: Message?

  /// Guards what follows, which both threads use.
  private let shared = NSLock()
  private var isConnected = false
  /// The method of each request that the host has yet to answer.
  private var pending = [RequestID: String]()
  private var resume: Any?

  init(reach: @escaping () throws -> Int32) {
    self.reach = reach
  }

  func forward(_ line: Data) {
    let message = Relay.parse(line)
    let method = message?["method"] as? String
    let params = message?["params"] as? Message
    let id = method == nil ? nil : RequestID(message?["id"])
    if method == "notifications/cancelled" { forget(params?["requestId"]) }
    // Clients wait only briefly for this probe, less than a host can take to start.
    if id != nil, method == "server/discover" {
      return reply(Replies.error(id, code: -32601, "Method not found"))
    }

    while !expect(id, method) {
      // A person who quit Offhand does not get it back for a mere ping or notification.
      if message != nil, id == nil { return }
      if method == "ping" { return reply(Replies.result(id, [:])) }
      do {
        try connect()
      } catch {
        return reply(Replies.unsent(id, method: method, cause: error.localizedDescription))
      }
    }
    if method == "initialize" { greeting = params ?? greeting }
    if let host { _ = writeLine(line, to: host) }
  }

  func reply(_ message: Message) {
    emit(Relay.serialize(message))
  }

  /// The client has no more to say. Returns when the host has answered the rest.
  func finish() {
    if let host { shutdown(host, Int32(SHUT_WR)) }
    reading.wait()
  }

  /// False when there is no host to answer.
  private func expect(_ id: RequestID?, _ method: String?) -> Bool {
    shared.withLock { () -> Bool in
      if isConnected, let id { pending[id] = method }
      return isConnected
    }
  }

  private func connect() throws {
    reading.wait()
    if let host { close(host) }
    host = nil
    let socket = try reach()
    host = socket
    if var params = greeting {
      if let resume = shared.withLock({ self.resume }) {
        params["_meta"] = (params["_meta"] as? Message ?? [:]).merging([Relay.resumeKey: resume]) { $1 }
      }
      let again: Message = ["jsonrpc": "2.0", "id": Relay.replayID, "method": "initialize", "params": params]
      let ready: Message = ["jsonrpc": "2.0", "method": "notifications/initialized"]
      for message in [again, ready] { _ = writeLine(Relay.serialize(message), to: socket) }
    }
    shared.withLock { isConnected = true }
    reading.enter()
    Thread.detachNewThread { self.listen(to: socket) }
  }

  private func listen(to socket: Int32) {
    readLines(from: socket) { if case .whole(let line) = $0 { deliver(line) } }
    let lost = shared.withLock { () -> [RequestID: String] in
      isConnected = false
      defer { pending = [:] }
      return pending
    }
    for (id, method) in lost { reply(Replies.unanswered(id, method: method)) }
    reading.leave()
  }

  private func deliver(_ line: Data) {
    // Half a line is the last that a killed host says.
    guard let message = Relay.parse(line) else { return }
    if message["id"] as? String == Relay.replayID {
      // The new host may have other tool groups switched on.
      return reply(["jsonrpc": "2.0", "method": "notifications/tools/list_changed"])
    }
    if message["method"] == nil { forget(message["id"]) }
    let meta = (message["result"] as? Message)?["_meta"] as? Message
    if let newest = meta?[Relay.resumeKey] { shared.withLock { resume = newest } }
    emit(line)
  }

  private func forget(_ value: Any?) {
    if let id = RequestID(value) { shared.withLock { pending[id] = nil } }
  }

  private func emit(_ line: Data) {
    if !output.withLock({ writeLine(line, to: STDOUT_FILENO) }) { exit(0) }
  }

  private static func parse(_ line: Data) -> Message? {
    if let message = (try? JSONSerialization.jsonObject(with: line)) as? Message { return message }
    // JavaScript lets half a surrogate pair into JSON, and Foundation then rejects the whole line.
    let mended = String(decoding: line, as: UTF8.self).replacingOccurrences(
      of: #"\\u[dD][89a-fA-F]"#, with: #"\\u00"#, options: .regularExpression)
    return (try? JSONSerialization.jsonObject(with: Data(mended.utf8))) as? Message
  }

  private static func serialize(_ message: Message) -> Data {
    (try? JSONSerialization.data(withJSONObject: message, options: .withoutEscapingSlashes)) ?? Data()
  }
}
