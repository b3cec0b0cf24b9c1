import CoreGraphics
import Foundation

/// Posts what the driver has spelled out, each step once and by one channel.
enum Poster {
  struct Request: Decodable {
    let pid: pid_t
    let steps: [Step]
    /// It lets go of what is held, and so still runs while the helper is leaving.
    let releasing: Bool?
  }

  /// Has an event, a record, or a window to bring to the front.
  struct Step: Decodable {
    let event: EventRecipe?
    let record: Data?
    let evenInFront: Bool?
    let front: CGWindowID?
    let waitMs: Double
  }

  /// Marks our events, so that the person's can be told from them.
  static let signature: Int64 = 0x6F66_6668

  private static let interrupted = Locked(false)

  static func post(_ request: Request) throws {
    for step in request.steps {
      try interrupted.with { (stopped: inout Bool) throws -> Void in
        if stopped, request.releasing != true { throw Fault.failed("The helper is leaving.") }
        try step.event?.post(to: request.pid)
      }
      if let record = step.record {
        try SkyLight.post(record: record, to: request.pid, evenInFront: step.evenInFront == true)
      }
      if let window = step.front { try SkyLight.bringToFront(window, of: request.pid) }
      if step.waitMs > 0 { Thread.sleep(forTimeInterval: step.waitMs / 1000) }
    }
  }

  /// Once this returns, nothing more is pressed.
  static func interrupt() {
    interrupted.with { $0 = true }
  }

  static func pointer() throws -> Point {
    guard let event = CGEvent(source: nil) else {
      throw Fault.failed("macOS does not say where the pointer is.")
    }
    return Point(event.location)
  }
}
