import AppKit
import Foundation

struct Scene: Encodable {
  struct App: Encodable {
    let pid: pid_t
    let name: String?
    let id: String?
    let bundlePath: String?
    let executable: String?
    /// It has a Dock icon.
    let regular: Bool
    let hidden: Bool
  }

  struct Display: Encodable {
    let id: CGDirectDisplayID
    let name: String?
    let frame: Rect
    let pixelWidth: Int?
    /// What the menu bar and the Dock leave free, in AppKit's coordinates.
    let usable: Rect?
  }

  let stack: Stack
  let offScreen: [ServerWindow]
  let currentSpaces: [Int]
  let apps: [App]
  let displays: [Display]
  let locked: Bool

  static func current() -> Scene {
    let stack = Stack.current()
    StackWatch.extend(from: stack)
    let (apps, displays) = DispatchQueue.main.sync { autoreleasepool { (runningApps(), onlineDisplays()) } }
    Observers.keep(only: Set(apps.map { $0.pid }))

    let regular = Set(apps.filter { $0.regular }.map { $0.pid })
    var offScreen = ServerWindow.list(.optionAll).filter {
      !$0.onScreen && $0.layer == 0 && regular.contains($0.pid)
    }
    for index in offScreen.indices { offScreen[index].spaces = try? SkyLight.spaces(of: offScreen[index].id) }
    return Scene(
      stack: stack, offScreen: offScreen, currentSpaces: (try? SkyLight.currentSpaces()) ?? [], apps: apps,
      displays: displays, locked: isLocked())
  }

  private static func runningApps() -> [App] {
    NSWorkspace.shared.runningApplications.map {
      App(
        pid: $0.processIdentifier, name: $0.localizedName, id: $0.bundleIdentifier,
        bundlePath: $0.bundleURL?.path, executable: $0.executableURL?.lastPathComponent,
        regular: $0.activationPolicy == .regular, hidden: $0.isHidden)
    }
  }

  /// Core Graphics has the list, since AppKit's goes stale in a process that shows no windows.
  private static func onlineDisplays() -> [Display] {
    var ids = [CGDirectDisplayID](repeating: 0, count: 32)
    var count: UInt32 = 0
    _ = CGGetOnlineDisplayList(32, &ids, &count)
    return ids.prefix(Int(count)).map { (id: CGDirectDisplayID) -> Display in
      let screen = NSScreen.screens.first {
        ($0.deviceDescription[NSDeviceDescriptionKey("NSScreenNumber")] as? NSNumber)?.uint32Value == id
      }
      return Display(
        id: id, name: screen?.localizedName, frame: Rect(CGDisplayBounds(id)),
        pixelWidth: CGDisplayCopyDisplayMode(id)?.pixelWidth, usable: screen.map { Rect($0.visibleFrame) })
    }
  }

  /// Another user at the console counts as locked.
  private static func isLocked() -> Bool {
    guard let session = CGSessionCopyCurrentDictionary() as? [String: Any] else { return true }
    func flag(_ key: String) -> Bool? { (session[key] as? NSNumber)?.boolValue }
    return flag("CGSSessionScreenIsLocked") == true || flag("kCGSSessionOnConsoleKey") == false
  }
}
