import CoreGraphics
import Foundation

// main/desktop/macos/protocol.ts describes every message from the other side.

struct Nothing: Codable {}

struct Event: Encodable {
  let event: String
  var pid: pid_t?
  var name: String?
  var point: Point?
}

/// What went wrong, as a fact. The driver turns it into words.
struct Fault: Error, Encodable {
  enum Kind: String, Encodable {
    case accessibility, missingSymbol, notFound, failed
  }

  let kind: Kind
  var code: Int?
  var detail = ""

  static func failed(_ detail: String) -> Fault {
    Fault(kind: .failed, detail: detail)
  }

  static func from(_ error: Error) -> Fault {
    error as? Fault ?? .failed(error.localizedDescription)
  }
}

struct Point: Codable {
  let x: Double
  let y: Double

  init(_ point: CGPoint) {
    x = Double(point.x)
    y = Double(point.y)
  }

  var native: CGPoint { CGPoint(x: x, y: y) }
}

struct Size: Codable {
  let width: Double
  let height: Double

  var native: CGSize { CGSize(width: width, height: height) }
}

struct Rect: Codable, Equatable {
  let x: Double
  let y: Double
  let width: Double
  let height: Double

  init(_ rect: CGRect) {
    x = Double(rect.origin.x)
    y = Double(rect.origin.y)
    width = Double(rect.size.width)
    height = Double(rect.size.height)
  }

  var native: CGRect { CGRect(x: x, y: y, width: width, height: height) }
}
