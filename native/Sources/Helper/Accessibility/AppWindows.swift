import ApplicationServices
import Foundation

/// An app's windows and sheets as Accessibility knows them, which is on the current Space only.
enum AppWindows {
  struct Request: Decodable {
    let pid: pid_t
    let names: [String]
    /// The app's windows that are on screen. Any that it does not list are sought among sheets.
    let expected: [CGWindowID]
  }

  struct Entry: Encodable {
    let id: CGWindowID
    let owner: CGWindowID?
    let element: Snapshot
  }

  static func list(_ request: Request) throws -> [Entry] {
    let app = try Target(pid: request.pid).element().read(["AXWindows", "AXFocusedWindow"])
    var entries = [Entry]()
    var unsearched = [(id: CGWindowID, children: [AXUIElement])]()

    func add(_ element: AXUIElement, owner: CGWindowID?) throws {
      guard let id = try SkyLight.window(of: element), !entries.contains(where: { $0.id == id }),
        let attributes = try unlessGone({ try element.read(request.names + ["AXChildren"]) })
      else { return }
      entries.append(Entry(id: id, owner: owner, element: Snapshot(element, attributes)))
      unsearched.append((id: id, children: elements(in: attributes["AXChildren"])))
    }
    func isComplete() -> Bool {
      Set(request.expected).isSubset(of: entries.map { $0.id })
    }

    for window in elements(in: app["AXWindows"]) { try add(window, owner: nil) }
    while !isComplete(), let window = unsearched.popLast() {
      // A sheet comes after the window's own content.
      for child in window.children.suffix(8) {
        let role = try unlessGone { try child.read(["AXRole"]).role }
        if role == "AXSheet" { try add(child, owner: window.id) }
      }
    }
    if !isComplete(), let focused = asElement(app["AXFocusedWindow"]) { try add(focused, owner: nil) }
    return entries
  }
}
