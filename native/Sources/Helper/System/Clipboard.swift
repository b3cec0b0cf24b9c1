import AppKit
import Foundation

/// An image travels beside the JSON, as PNG.
enum Clipboard {
  struct Read: Decodable {
    /// An entry with any of these types is not read.
    let concealingTypes: Set<String>
  }

  struct Content: Codable {
    var text: String?
    var concealed: Bool?
  }

  /// Not on the main thread, since reading waits for the app that copied.
  private static let pasteboard = Locked(NSPasteboard.general)

  static func read(_ request: Read) -> (Content, Data) {
    pasteboard.with { (board: inout NSPasteboard) -> (Content, Data) in
      let types = (board.types ?? []).map { $0.rawValue }
      if !request.concealingTypes.isDisjoint(with: types) { return (Content(concealed: true), Data()) }
      return (Content(text: board.string(forType: .string)), png(on: board) ?? Data())
    }
  }

  static func write(_ content: Content, png: Data) throws {
    let written = pasteboard.with { (board: inout NSPasteboard) -> Bool in
      _ = board.clearContents()
      if let text = content.text, !board.setString(text, forType: .string) { return false }
      return png.isEmpty || board.setData(png, forType: .png)
    }
    if !written { throw Fault.failed("Another app took the clipboard meanwhile.") }
  }

  /// Many Mac apps copy an image as TIFF alone.
  private static func png(on board: NSPasteboard) -> Data? {
    if let png = board.data(forType: .png) { return png }
    guard let tiff = board.data(forType: .tiff) else { return nil }
    return NSBitmapImageRep(data: tiff)?.representation(using: .png, properties: [:])
  }
}
