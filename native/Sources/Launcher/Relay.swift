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

  /// Guards what follows, which both threads use.
  private let shared = NSLock()
  private var isConnected = false
  private var pending = [Exchange]()
  /// The params of the first `initialize` that a host accepted.
  private var greeting: Message?
  private var resume: Message?

  init(reach: @escaping () throws -> Int32) {
    self.reach = reach
  }

  func forward(_ line: Data) {
    let exchange = Exchange(line)
    // Clients wait only briefly for this probe, less than a host can take to start.
    if !exchange.isBatch, exchange.requests.first?.method == "server/discover" {
      return answer(exchange) { Replies.error($0.id, code: -32601, "Method not found") }
    }

    while !expect(exchange) {
      // A person who quit Offhand does not get it back for a mere ping or notification.
      if !exchange.messages.isEmpty, exchange.requests.allSatisfy({ $0.method == "ping" }) {
        return answer(exchange) { Replies.result($0.id, [:]) }
      }
      do {
        try connect()
      } catch {
        let cause = error.localizedDescription
        if exchange.requests.isEmpty { return refuse(Replies.error(nil, code: -32000, cause)) }
        return answer(exchange) { Replies.unsent($0, cause: cause) }
      }
    }
    for message in exchange.messages where message["method"] as? String == "notifications/cancelled" {
      shared.withLock { _ = forget((message["params"] as? Message)?["requestId"]) }
    }
    if let host { _ = writeLine(line, to: host) }
  }

  /// Sends an error whose request may have had no id that could be read. JSON-RPC wants null for that.
  /// Since 2025-11-25 MCP wants it left out, and the SDKs' clients reject a null.
  func refuse(_ error: Message) {
    let revision = shared.withLock { greeting?["protocolVersion"] as? String } ?? ""
    reply(revision >= "2025-11-25" ? error.filter { !($0.value is NSNull) } : error)
  }

  /// The client has no more to say. Returns when the host has answered the rest.
  func finish() {
    if let host { shutdown(host, Int32(SHUT_WR)) }
    reading.wait()
  }

  /// False when there is no host to answer.
  private func expect(_ exchange: Exchange) -> Bool {
    shared.withLock { () -> Bool in
      if isConnected, !exchange.requests.isEmpty { pending.append(exchange) }
      return isConnected
    }
  }

  private func connect() throws {
    reading.wait()
    if let host { close(host) }
    host = nil
    let socket = try reach()
    host = socket
    if var params = shared.withLock({ self.greeting }) {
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
    let lost = shared.withLock { () -> [Exchange] in
      isConnected = false
      defer { pending = [] }
      return pending
    }
    for exchange in lost { answer(exchange, Replies.unanswered) }
    reading.leave()
  }

  private func deliver(_ line: Data) {
    let messages = Exchange(line).messages
    // Half a line is the last that a killed host says.
    guard let first = messages.first else { return }
    if first["id"] as? String == Relay.replayID {
      // The new host may have other tool groups switched on.
      return reply(["jsonrpc": "2.0", "method": "notifications/tools/list_changed"])
    }
    for message in messages where message["method"] == nil { shared.withLock { note(message) } }
    emit(line)
  }

  /// Keeps what the next host must be told. The caller holds the lock.
  private func note(_ response: Message) {
    let request = forget(response["id"])
    guard let result = response["result"] as? Message else { return }
    if request?.method == "initialize" { greeting = greeting ?? request?.params }
    // A result that waited for the rest of its batch arrives after newer ones.
    let given = (result["_meta"] as? Message)?[Relay.resumeKey] as? Message
    if Relay.rank(of: given) > Relay.rank(of: resume) { resume = given }
  }

  /// Gives the request that had this id. The caller holds the lock.
  private func forget(_ value: Any?) -> Request? {
    let id = RequestID(value)
    for (index, exchange) in pending.enumerated() {
      guard let position = exchange.requests.firstIndex(where: { $0.id == id }) else { continue }
      let request = pending[index].requests.remove(at: position)
      if pending[index].requests.isEmpty { pending.remove(at: index) }
      return request
    }
    return nil
  }

  private func answer(_ exchange: Exchange, _ replyTo: (Request) -> Message) {
    let replies = exchange.requests.map(replyTo)
    guard let first = replies.first else { return }
    emit(exchange.isBatch ? Relay.serialize(replies) : Relay.serialize(first))
  }

  private func reply(_ message: Message) {
    emit(Relay.serialize(message))
  }

  private func emit(_ line: Data) {
    if !output.withLock({ writeLine(line, to: STDOUT_FILENO) }) { exit(0) }
  }

  /// Both parts of a resume value only ever grow, so the newer of two has the larger sum.
  private static func rank(of resume: Message?) -> Int {
    (resume?["next"] as? Int ?? 0) + (resume?["stopped"] as? Bool == true ? 1 : 0)
  }

  private static func serialize(_ json: Any) -> Data {
    (try? JSONSerialization.data(withJSONObject: json, options: .withoutEscapingSlashes)) ?? Data()
  }
}
