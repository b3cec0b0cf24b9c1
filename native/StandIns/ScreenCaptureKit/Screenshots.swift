// Checked against Apple's reference pages for SCShareableContent, SCWindow, SCContentFilter,
// SCStreamConfiguration and SCScreenshotManager.
@_exported import CoreGraphics

public final class SCRunningApplication {
  public let processID: pid_t

  init(_ pid: Answer) { processID = pid_t(pid.int) }
}

public final class SCWindow {
  let entry: Answer

  init(_ entry: Answer) { self.entry = entry }
  public var windowID: CGWindowID { UInt32(entry.id.int) }
  public var windowLayer: Int { entry.layer.int }
  public var owningApplication: SCRunningApplication? { SCRunningApplication(entry.pid) }
}

public final class SCDisplay {
  let entry: Answer

  init(_ entry: Answer) { self.entry = entry }
  public var displayID: CGDirectDisplayID { UInt32(entry.id.int) }
}

public final class SCShareableContent {
  public let windows: [SCWindow]
  public let displays: [SCDisplay]

  private init(_ content: Answer) {
    windows = content.windows.list.map { SCWindow($0) }
    displays = content.displays.list.map { SCDisplay($0) }
  }

  public class func getExcludingDesktopWindows(
    _ excludeDesktopWindows: Bool, onScreenWindowsOnly: Bool,
    completionHandler: @escaping @Sendable (SCShareableContent?, (any Error)?) -> Void
  ) {
    DispatchQueue.global().async {
      let content = Desktop.call("shareableContent")
      completionHandler(content.failure == nil ? SCShareableContent(content) : nil, content.failure)
    }
  }
}

public final class SCContentFilter {
  private let entry: Answer
  let subject: [String: Any?]

  public init(desktopIndependentWindow window: SCWindow) {
    entry = window.entry
    subject = ["window": entry.id.int]
  }

  public init(display: SCDisplay, excludingWindows excluded: [SCWindow]) {
    entry = display.entry
    subject = ["display": entry.id.int, "excluded": excluded.map { $0.entry.id.int }]
  }

  public var contentRect: CGRect { entry.frame.rect }
  public var pointPixelScale: Float { Float(entry.scale.double) }
}

public final class SCStreamConfiguration {
  public var width = 1920
  public var height = 1080
  public var showsCursor = true
  public var ignoreShadowsSingleWindow = false
  public var ignoreGlobalClipSingleWindow = false
  @available(macOS 14.2, *) public var includeChildWindows = true

  public init() {}
}

public final class SCScreenshotManager {
  public class func captureImage(
    contentFilter: SCContentFilter, configuration config: SCStreamConfiguration,
    completionHandler: (@Sendable (CGImage?, (any Error)?) -> Void)? = nil
  ) {
    let settings: [String: Any?] = ["width": config.width, "height": config.height]
    let arguments = contentFilter.subject.merging(settings) { $1 }
    DispatchQueue.global().async {
      let picture = Desktop.call("screenshot", arguments)
      completionHandler?(CGImage(standIn: picture), picture.failure)
    }
  }
}
