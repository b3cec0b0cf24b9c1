import ApplicationServices
import Foundation

/// Numbers for elements. None is used twice, and those unused for longest are forgotten.
enum Handles {
  private struct Generation {
    var numbers = [AXUIElement: Int]()
    var elements = [Int: AXUIElement]()
  }

  private struct Table {
    var recent = Generation()
    var older = Generation()
    /// The driver starts each helper on numbers of its own, so that an old handle never names a new element.
    var last = CommandLine.arguments.dropFirst().first.flatMap { Int($0) } ?? 0
  }

  private static let generationSize = 50_000
  private static let table = Locked(Table())

  static func number(for element: AXUIElement) -> Int {
    table.with { (table: inout Table) -> Int in
      if let number = table.recent.numbers[element] { return number }
      table.last += 1
      let number = table.older.numbers[element] ?? table.last
      if table.recent.numbers.count >= generationSize {
        table.older = table.recent
        table.recent = Generation()
      }
      table.recent.numbers[element] = number
      table.recent.elements[number] = element
      return number
    }
  }

  static func element(_ number: Int) throws -> AXUIElement {
    guard let element = table.with({ $0.recent.elements[number] ?? $0.older.elements[number] }) else {
      throw Fault(kind: .accessibility, code: Int(AXError.invalidUIElement.rawValue))
    }
    return element
  }
}

/// An element, or without a handle the app itself.
struct Target: Decodable {
  let pid: pid_t
  var handle: Int?

  /// Only on the system-wide element does a timeout cover every call. It matches `limits.appSilenceMs`.
  private static let timeout = AXUIElementSetMessagingTimeout(AXUIElementCreateSystemWide(), 2.5)

  func element() throws -> AXUIElement {
    _ = Target.timeout
    guard let handle else { return AXUIElementCreateApplication(pid) }
    return try Handles.element(handle)
  }
}
