import Foundation

/// Requests that the driver leaves with us, to run if it goes away: they release what is held and
/// undo what was changed in other apps.
enum Farewell {
  struct Update: Decodable {
    let topic: String
    /// Each is a whole request, as JSON.
    let requests: [String]
  }

  private static let topics = Locked([String: [String]]())

  static func update(_ update: Update) {
    topics.with { $0[update.topic] = update.requests.isEmpty ? nil : update.requests }
  }

  static func leave() {
    Poster.interrupt()
    let work = DispatchGroup()
    for requests in topics.with({ $0.drain() }) {
      work.enter()
      Thread.detachNewThread {
        for request in requests { Router.answer(Frame(json: Data(request.utf8))) }
        work.leave()
      }
    }
    _ = work.wait(timeout: .now() + 1)
    // `exit` would wait for the streams that other threads are reading.
    _exit(0)
  }
}

extension Dictionary {
  fileprivate mutating func drain() -> [Value] {
    defer { removeAll() }
    return Array(values)
  }
}
