import ApplicationServices
import Foundation

/// Reports the person's Escapes, pointer moves and ways of switching windows, and nothing else that they type.
enum PersonWatch {
  struct Update: Decodable {
    let on: Bool
  }

  private struct State {
    var tap: CFMachPort?
    var on = false
    /// Command is down, and has been used for nothing but switching.
    var isSwitching = false
    var holdsCommand = false
  }

  private static let escapeKey: Int64 = 53
  /// Tab, and the key above it.
  private static let cycleKeys: [Int64] = [48, 50]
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
    } else if type == .flagsChanged {
      noticeCommand(isDown: event.flags.contains(.maskCommand))
    } else if type == .keyDown {
      let key = event.getIntegerValueField(.keyboardEventKeycode)
      if !cycleKeys.contains(key) { state.with { $0.isSwitching = false } }
      if key == escapeKey, event.getIntegerValueField(.keyboardEventAutorepeat) == 0 {
        Streams.emit(Event(event: "escape"))
      }
    } else {
      let isClick = type == .leftMouseDown || type == .leftMouseUp
      Streams.emit(Event(event: isClick ? "switch" : "pointer", point: Point(event.location)))
    }
  }

  /// The app switcher acts when Command is let go, and may have kept its Tab from the tap.
  private static func noticeCommand(isDown: Bool) {
    let hasSwitched = state.with { (state: inout State) -> Bool in
      guard isDown != state.holdsCommand else { return false }
      let wasSwitching = state.isSwitching
      (state.holdsCommand, state.isSwitching) = (isDown, isDown)
      return wasSwitching
    }
    if hasSwitched { Streams.emit(Event(event: "switch")) }
  }

  /// A tap that may change events needs only Accessibility, while one that listens needs a third grant.
  private static func createTap() throws -> CFMachPort {
    let types: [CGEventType] = [
      .keyDown, .flagsChanged, .leftMouseDown, .leftMouseUp,
      .mouseMoved, .leftMouseDragged, .rightMouseDragged, .otherMouseDragged,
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
