import CoreGraphics
import Foundation
import ScreenCaptureKit

enum Capture {
  enum Source: String, Decodable {
    case window, backingStore, display
  }

  /// A process's windows from a layer up.
  struct Overlay: Decodable {
    let pid: pid_t
    let layer: Int
  }

  struct Request: Decodable {
    let source: Source
    let id: UInt32
    /// The window's or display's size, and the part of it that is wanted, in points from its corner.
    let size: Size
    let area: Rect
    let without: Overlay?
  }

  struct Picture: Encodable {
    let width: Int
    let height: Int
    /// The request's area, grown to whole pixels.
    let area: Rect
  }

  /// The driver sends one at a time: concurrent captures hang, or fail as if a grant were missing.
  static func take(_ request: Request) throws -> (Picture, Data) {
    let image = try request.source == .backingStore ? SkyLight.image(of: request.id) : screenshot(request)
    // From the image itself, since a window's scale changes with the display that it is on.
    let scale = CGFloat(image.width) / request.size.native.width
    let whole = CGRect(x: 0, y: 0, width: image.width, height: image.height)
    let wanted = scaled(request.area.native, by: scale).integral.intersection(whole)
    guard !wanted.isEmpty, let part = image.cropping(to: wanted) else {
      throw Fault.failed("The area lies outside the image.")
    }
    let picture = Picture(width: part.width, height: part.height, area: Rect(scaled(wanted, by: 1 / scale)))
    return (picture, try Pixels.bytes(of: part))
  }

  private static func screenshot(_ request: Request) throws -> CGImage {
    let listing = Completion<SCShareableContent>()
    SCShareableContent.getExcludingDesktopWindows(false, onScreenWindowsOnly: false) {
      listing.finish($0, $1)
    }
    let filter = try makeFilter(request, listing.wait(seconds: 5))

    let configuration = SCStreamConfiguration()
    let pixels = scaled(filter.contentRect, by: CGFloat(filter.pointPixelScale))
    guard !pixels.isEmpty else { throw Fault.failed("It has no size.") }
    configuration.width = Int(pixels.width.rounded())
    configuration.height = Int(pixels.height.rounded())
    configuration.showsCursor = false
    configuration.ignoreShadowsSingleWindow = true
    configuration.ignoreGlobalClipSingleWindow = true
    // A popover that sticks out would shrink the window within the image.
    if #available(macOS 14.2, *), request.source == .window { configuration.includeChildWindows = false }

    let shot = Completion<CGImage>()
    SCScreenshotManager.captureImage(contentFilter: filter, configuration: configuration) {
      shot.finish($0, $1)
    }
    return try shot.wait(seconds: 3)
  }

  private static func makeFilter(_ request: Request, _ content: SCShareableContent) throws -> SCContentFilter
  {
    if request.source == .window {
      guard let window = content.windows.first(where: { $0.windowID == request.id }) else {
        throw Fault(kind: .notFound)
      }
      return SCContentFilter(desktopIndependentWindow: window)
    }
    guard let display = content.displays.first(where: { $0.displayID == request.id }) else {
      throw Fault.failed("The display is asleep or unplugged.")
    }
    let overlays = content.windows.filter { (window: SCWindow) -> Bool in
      guard let overlay = request.without else { return false }
      return window.owningApplication?.processID == overlay.pid && window.windowLayer >= overlay.layer
    }
    return SCContentFilter(display: display, excludingWindows: overlays)
  }

  private static func scaled(_ rect: CGRect, by scale: CGFloat) -> CGRect {
    CGRect(x: rect.minX * scale, y: rect.minY * scale, width: rect.width * scale, height: rect.height * scale)
  }
}
