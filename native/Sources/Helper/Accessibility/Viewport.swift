import CoreGraphics
import Foundation

/// Which part of the desktop an element can show in.
enum Viewport {
  /// These are drawn in windows of their own, so their parents do not clip them.
  private static let floatingRoles: Set<String> = ["AXMenu", "AXMenuBar", "AXPopover", "AXDrawer"]
  /// Chromium may have no scroll area around its page.
  private static let clippingRoles: Set<String> = ["AXScrollArea", "AXWebArea"]
  /// None of these is a mere line high, unless it has been scrolled away.
  private static let solidRoles: Set<String> = [
    "AXStaticText", "AXHeading", "AXLink", "AXImage", "AXButton", "AXPopUpButton", "AXCheckBox",
    "AXRadioButton", "AXTextField", "AXListMarker", "AXRow",
  ]

  static func inside(_ attributes: Attributes, _ clip: CGRect?) -> CGRect? {
    if floatingRoles.contains(attributes.role) { return nil }
    guard clippingRoles.contains(attributes.role), let frame = attributes.frame, !frame.isEmpty else {
      return clip
    }
    return clip?.intersection(frame) ?? frame
  }

  static func hides(_ attributes: Attributes, _ clip: CGRect?) -> Bool {
    // A wrapper without any size can still have children in view.
    guard let clip, let frame = attributes.frame, frame.width > 0 || frame.height > 0,
      !floatingRoles.contains(attributes.role)
    else { return false }
    // Chromium squeezes what is scrolled away into a sliver along the edge. That may be the edge of a list
    // within the page, which it calls a group like any other.
    if solidRoles.contains(attributes.role), frame.height <= 1, frame.width > 1 { return true }
    return clip.isNull || frame.maxX <= clip.minX + 1 || frame.minX >= clip.maxX - 1
      || frame.maxY <= clip.minY + 1 || frame.minY >= clip.maxY - 1
  }
}
