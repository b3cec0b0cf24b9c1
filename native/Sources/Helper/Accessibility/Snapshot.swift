import ApplicationServices
import Foundation

struct Span: Codable {
  let location: Int
  let length: Int
}

/// An element's attributes as JSON. Booleans are 0 and 1, other elements are handles, and lists are
/// left out.
struct Snapshot: Encodable {
  let handle: Int
  let frame: Rect?
  private(set) var texts = [String: String]()
  private(set) var numbers = [String: Double]()
  private(set) var links = [String: Int]()
  private(set) var selection: Span?
  /// The length of an `AXValue` that was cut.
  private(set) var valueLength: Int?

  init(_ element: AXUIElement, _ attributes: Attributes, textLimit: Int = .max) {
    handle = Handles.number(for: element)
    frame = attributes.frame.map { Rect($0) }
    for (name, value) in attributes {
      if let text = attributes.text(name) {
        let length = text.utf16.count
        texts[name] = length > textLimit ? Snapshot.cut(text, to: textLimit) : text
        if name == "AXValue", length > textLimit { valueLength = length }
      } else if let number = value as? NSNumber {
        if number.doubleValue.isFinite { numbers[name] = number.doubleValue }
      } else if let other = asElement(value) {
        links[name] = Handles.number(for: other)
      } else if let range = unpack(value, .cfRange, CFRange(location: 0, length: 0)) {
        selection = Span(location: range.location, length: range.length)
      }
    }
  }

  private static func cut(_ text: String, to limit: Int) -> String {
    var units = Array(text.utf16.prefix(limit))
    if let last = units.last, UTF16.isLeadSurrogate(last) { units.removeLast() }
    return String(decoding: units, as: UTF16.self)
  }
}
