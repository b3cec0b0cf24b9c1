// Checked against the generated Swift interface of CGDirectDisplay.h, Apple's reference page for
// CGWindowListCopyWindowInfo, and the window list's use in SkyClickSimulation.swift of
// iFurySt/open-codex-computer-use.
import StandInCore

public typealias CGWindowID = UInt32
public typealias CGDirectDisplayID = UInt32

public enum CGError: Int32 { case success }

public struct CGWindowListOption: OptionSet {
  public let rawValue: UInt32

  public init(rawValue: UInt32) { self.rawValue = rawValue }
  public static let optionAll = CGWindowListOption([])
  public static let optionOnScreenOnly = CGWindowListOption(rawValue: 1)
  public static let excludeDesktopElements = CGWindowListOption(rawValue: 16)
}

public let kCGNullWindowID: CGWindowID = 0
public let kCGWindowNumber: CFString = "kCGWindowNumber"
public let kCGWindowOwnerPID: CFString = "kCGWindowOwnerPID"
public let kCGWindowBounds: CFString = "kCGWindowBounds"
public let kCGWindowLayer: CFString = "kCGWindowLayer"
public let kCGWindowAlpha: CFString = "kCGWindowAlpha"
public let kCGWindowIsOnscreen: CFString = "kCGWindowIsOnscreen"
public let kCGWindowName: CFString = "kCGWindowName"

public func CGWindowListCopyWindowInfo(_ option: CGWindowListOption, _ relativeToWindow: CGWindowID)
  -> CFArray?
{
  let windows = Desktop.call("windowList", ["onScreenOnly": option.contains(.optionOnScreenOnly)])
  return NSArray(array: windows.list.compactMap { $0.raw })
}

extension CGRect {
  public init?(dictionaryRepresentation dict: CFDictionary) {
    let numbers = ["X", "Y", "Width", "Height"].compactMap { (dict[$0] as? NSNumber)?.doubleValue }
    guard numbers.count == 4 else { return nil }
    self.init(x: numbers[0], y: numbers[1], width: numbers[2], height: numbers[3])
  }
}

public final class CGDisplayMode {
  public let pixelWidth: Int

  init(pixelWidth: Int) { self.pixelWidth = pixelWidth }
}

private func display(_ id: CGDirectDisplayID) -> Answer {
  Desktop.call("displays").list.first { $0.id.int == id }!
}

public func CGMainDisplayID() -> CGDirectDisplayID { UInt32(Desktop.call("connectToWindowServer").int) }
public func CGDisplayBounds(_ id: CGDirectDisplayID) -> CGRect { display(id).frame.rect }
public func CGDisplayCopyDisplayMode(_ id: CGDirectDisplayID) -> CGDisplayMode? {
  let found = display(id)
  return CGDisplayMode(pixelWidth: Int(found.frame.width.double * found.scale.double))
}

public func CGGetOnlineDisplayList(
  _ maxDisplays: UInt32, _ onlineDisplays: UnsafeMutablePointer<CGDirectDisplayID>?,
  _ displayCount: UnsafeMutablePointer<UInt32>?
) -> CGError {
  let displays = Desktop.call("displays").list.prefix(Int(maxDisplays))
  for (index, display) in displays.enumerated() { onlineDisplays?[index] = UInt32(display.id.int) }
  displayCount?.pointee = UInt32(displays.count)
  return .success
}

public func CGPreflightScreenCaptureAccess() -> Bool { Desktop.call("grants").screenRecording.bool }

public func CGSessionCopyCurrentDictionary() -> CFDictionary? {
  (Desktop.call("session").raw as? [String: Any]).map { $0 as NSDictionary }
}
