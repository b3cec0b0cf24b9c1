import ApplicationServices
import Foundation

/// Reports the person's Escapes and pointer moves, and nothing else that they type.
enum PersonWatch {
  struct Update: Decodable {
    let on: Bool
  }

  private struct State {
    var tap: CFMachPort?
    var on = false
  }

  private static let escapeKey: Int64 = 53
  private static let state = Locked(State())

  static func update(_ update: Update) throws {
    try state.with { (state: inout State) throws -> Void in
      if update.on, state.tap == nil { state.tap = try createTap() }
      state.on = update.on
      if let tap = state.tap { CGEvent.tapEnable(tap: tap, enable: update.on) }
    }
  }

  fileprivate static func notice(_ type: CGEventType, _ event: CGEvent) {
    if type == .tapDisabledByTimeout || type == .tapDisabledByUserInput {
      // A tap that has lost its grant would swallow all input.
      let current = state.with { $0 }
      if let tap = current.tap, current.on, AXIsProcessTrusted() { CGEvent.tapEnable(tap: tap, enable: true) }
    } else if event.getIntegerValueField(.eventSourceUserData) == Poster.signature {
      return
    } else if type != .keyDown {
      Streams.emit(Event(event: "pointer", point: Point(event.location)))
    } else if event.getIntegerValueField(.keyboardEventKeycode) == escapeKey,
      event.getIntegerValueField(.keyboardEventAutorepeat) == 0
    {
      Streams.emit(Event(event: "escape"))
    }
  }

  /// A tap that may change events needs only Accessibility, while one that listens needs a third grant.
  private static func createTap() throws -> CFMachPort {
    let types: [CGEventType] = [
      .keyDown, .mouseMoved, .leftMouseDragged, .rightMouseDragged, .otherMouseDragged,
    ]
    var mask: CGEventMask = 0
    for type in types { mask |= CGEventMask(1) << CGEventMask(type.rawValue) }
    guard
      let tap = CGEvent.tapCreate(
        tap: .cgSessionEventTap, place: .headInsertEventTap, options: .defaultTap, eventsOfInterest: mask,
        callback: tapped, userInfo: nil)
    else { throw Fault.failed("macOS refused an event tap.") }

    // The person's input waits for the callback, so it shares its thread with nothing.
    let thread = Thread {
      CFRunLoopAddSource(CFRunLoopGetCurrent(), CFMachPortCreateRunLoopSource(nil, tap, 0), .commonModes)
      CFRunLoopRun()
    }
    thread.qualityOfService = .userInteractive
    thread.start()
    return tap
  }
}

private func tapped(
  _ proxy: CGEventTapProxy, _ type: CGEventType, _ event: CGEvent, _ context: UnsafeMutableRawPointer?
) -> Unmanaged<CGEvent>? {
  autoreleasepool { PersonWatch.notice(type, event) }
  return Unmanaged.passUnretained(event)
}
