import ApplicationServices
import Foundation

enum Observers {
  struct Update: Decodable {
    let pid: pid_t
    let add: [String]
    let remove: [String]
  }

  private static let observers = Locked([pid_t: AXObserver]())

  static func update(_ update: Update) throws {
    let app = try Target(pid: update.pid).element()
    let observer = try observers.with { (all: inout [pid_t: AXObserver]) -> AXObserver in
      let observer = try all[update.pid] ?? create(update.pid)
      all[update.pid] = observer
      return observer
    }
    // An app refuses the notifications that it does not have, and that is no fault.
    for name in update.add {
      let context = UnsafeMutableRawPointer(bitPattern: Int(update.pid))
      let error = AXObserverAddNotification(observer, app, name as CFString, context)
      if error.endsRequest { try error.check() }
    }
    for name in update.remove {
      let error = AXObserverRemoveNotification(observer, app, name as CFString)
      if error.endsRequest { try error.check() }
    }
  }

  /// Releasing an observer takes it off the run loop.
  static func keep(only running: Set<pid_t>) {
    observers.with { all in all = all.filter { running.contains($0.key) } }
  }

  private static func create(_ pid: pid_t) throws -> AXObserver {
    var observer: AXObserver?
    try AXObserverCreate(pid, notified, &observer).check()
    guard let observer else { throw Fault.failed("macOS made no observer.") }
    CFRunLoopAddSource(CFRunLoopGetMain(), AXObserverGetRunLoopSource(observer), .commonModes)
    return observer
  }
}

private func notified(
  _ observer: AXObserver, _ element: AXUIElement, _ name: CFString, _ context: UnsafeMutableRawPointer?
) {
  Streams.emit(Event(event: "notification", pid: pid_t(Int(bitPattern: context)), name: name as String))
}
