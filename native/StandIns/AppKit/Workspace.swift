// Checked against Apple's reference pages for NSWorkspace and NSWorkspace.OpenConfiguration, and the
// generated Swift interfaces of NSRunningApplication.h and NSScreen.h.
@_exported import ApplicationServices

public enum NSApplication {
  public enum ActivationPolicy: Int { case regular, accessory, prohibited }
}

public final class NSRunningApplication: @unchecked Sendable {
  private let app: Answer

  init?(_ app: Answer) {
    guard app.pid.exists else { return nil }
    self.app = app
  }

  public var processIdentifier: pid_t { pid_t(app.pid.int) }
  public var localizedName: String? { app.name.string }
  public var bundleIdentifier: String? { app.id.string }
  public var bundleURL: URL? { app.bundlePath.string.map { URL(fileURLWithPath: $0) } }
  public var executableURL: URL? { app.executablePath.string.map { URL(fileURLWithPath: $0) } }
  public var isHidden: Bool { app.hidden.bool }
  public var activationPolicy: NSApplication.ActivationPolicy { app.accessory.bool ? .accessory : .regular }
}

public final class NSWorkspace {
  public final class OpenConfiguration {
    public var activates = true
    public var addsToRecentItems = true
    public var promptsUserIfNeeded = true
    public var createsNewApplicationInstance = false
    public var arguments = [String]()
    public var environment = [String: String]()

    public init() {}
  }

  public static let shared = NSWorkspace()

  public var frontmostApplication: NSRunningApplication? { NSRunningApplication(Desktop.call("frontApp")) }
  public var runningApplications: [NSRunningApplication] {
    Desktop.call("apps").list.compactMap { NSRunningApplication($0) }
  }

  public func urlForApplication(toOpen url: URL) -> URL? {
    Desktop.call("appToOpen", ["url": url.absoluteString]).string.map { URL(fileURLWithPath: $0) }
  }

  public func urlForApplication(withBundleIdentifier bundleIdentifier: String) -> URL? {
    Desktop.call("appWithId", ["id": bundleIdentifier]).string.map { URL(fileURLWithPath: $0) }
  }

  public func openApplication(
    at applicationURL: URL, configuration: OpenConfiguration,
    completionHandler: (@Sendable (NSRunningApplication?, (any Error)?) -> Void)? = nil
  ) {
    open(
      [], withApplicationAt: applicationURL, configuration: configuration,
      completionHandler: completionHandler)
  }

  public func open(
    _ urls: [URL], withApplicationAt applicationURL: URL, configuration: OpenConfiguration,
    completionHandler: (@Sendable (NSRunningApplication?, (any Error)?) -> Void)? = nil
  ) {
    let app = Desktop.call(
      "open",
      [
        "path": applicationURL.path, "urls": urls.map { $0.absoluteString }, "args": configuration.arguments,
        "activates": configuration.activates, "addsToRecentItems": configuration.addsToRecentItems,
        "newInstance": configuration.createsNewApplicationInstance,
        // The app inherits the caller's variables.
        "environment": ProcessInfo.processInfo.environment.merging(configuration.environment) { $1 },
      ])
    DispatchQueue.global().async { completionHandler?(NSRunningApplication(app), app.failure) }
  }
}

public struct NSDeviceDescriptionKey: Hashable {
  public let rawValue: String

  public init(_ rawValue: String) { self.rawValue = rawValue }
}

public final class NSScreen {
  public let localizedName: String
  public let visibleFrame: NSRect
  public let deviceDescription: [NSDeviceDescriptionKey: Any]

  public class var screens: [NSScreen] { Desktop.call("displays").list.map { NSScreen($0) } }

  private init(_ display: Answer) {
    localizedName = display.name.string!
    visibleFrame = display.visibleFrame.rect
    deviceDescription = [NSDeviceDescriptionKey("NSScreenNumber"): NSNumber(value: display.id.int)]
  }
}
