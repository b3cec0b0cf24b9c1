import ApplicationServices
import Foundation

/// Reads many elements in one request, with two calls to the app for each: one for its attributes,
/// and one that depends on its role.
final class TreeWalk {
  struct Request: Decodable {
    let target: Target
    let names: [String]
    /// Their second call reads the value. It waits for the role, so that no password is ever asked for.
    let valueRoles: Set<String>
    /// Their actions are known, so they need no second call.
    let plainRoles: Set<String>
    /// Roles and subroles that are left out below the root, with all that they hold.
    let skippedRoles: Set<String>
    /// The window's frame. Without it nothing counts as out of view.
    let clip: Rect?
    let visibleOnly: Bool
    let maxNodes: Int
    let textLimit: Int
    let seconds: Double
  }

  struct Node: Encodable {
    let element: Snapshot
    /// An index into the nodes before this one.
    let parent: Int?
    let offscreen: Bool
    var actions: [String]?
    /// How many rows a native table or list has in all.
    var total: Int?
    var omitted = 0
  }

  struct Outcome: Encodable {
    var nodes = [Node]()
    /// Elements that label a node and are not among the nodes.
    var labels = [Snapshot]()
    var truncated = false
  }

  private struct Visit {
    let element: AXUIElement
    var parent: Int?
    var clip: CGRect?
    /// Listing all the children of a native table can take seconds, so where one may be, that waits.
    var mayBeHuge = true
  }

  private let request: Request
  private let deadline: DispatchTime
  private var outcome = Outcome()

  init(_ request: Request) {
    self.request = request
    deadline = .now() + request.seconds
  }

  /// Breadth first, so that a long list cannot use up the budget before the buttons beside it.
  func descend() throws -> Outcome {
    let root = try request.target.element()
    var queue = [Visit(element: root, clip: request.clip?.native)]
    var seen: Set<AXUIElement> = [root]
    var next = 0
    while next < queue.count {
      let visit = queue[next]
      next += 1
      if let parent = visit.parent, outcome.nodes.count >= request.maxNodes || DispatchTime.now() > deadline {
        outcome.nodes[parent].omitted += 1
        outcome.truncated = true
        continue
      }
      let children = try visit.parent == nil ? expand(visit) : expandIfReachable(visit)
      for child in children where seen.insert(child.element).inserted { queue.append(child) }
    }
    return try withLabels()
  }

  /// The target and its ancestors, from its window, sheet or menu bar down.
  func ascend() throws -> Outcome {
    var line = [(element: AXUIElement, attributes: Attributes)]()
    var current: AXUIElement? = try request.target.element()
    while let element = current, line.count < request.maxNodes {
      let attributes = try element.read(request.names + ["AXParent"])
      if attributes.role == "AXApplication" { break }
      line.append((element: element, attributes: attributes))
      if ["AXWindow", "AXSheet", "AXMenuBar"].contains(attributes.role) { break }
      current = asElement(attributes["AXParent"])
    }
    var clip = request.clip?.native
    for (element, attributes) in line.reversed() {
      let visit = Visit(element: element, parent: outcome.nodes.indices.last, clip: clip, mayBeHuge: false)
      _ = try record(visit, attributes)
      clip = Viewport.inside(attributes, clip)
    }
    return try withLabels()
  }

  /// A page or a file panel lives in another process. If that has ended, the answer is the same as from a
  /// frozen app, but comes at once, and the rest of the window can still be read.
  private func expandIfReachable(_ visit: Visit) throws -> [Visit] {
    let prompt = DispatchTime.now() + 1
    do {
      return try unlessGone { try expand(visit) } ?? []
    } catch let fault as Fault {
      guard fault.code == Int(AXError.cannotComplete.rawValue), DispatchTime.now() < prompt else {
        throw fault
      }
      outcome.truncated = true
      return []
    }
  }

  private func expand(_ visit: Visit) throws -> [Visit] {
    let lists = visit.mayBeHuge ? ["AXVisibleRows", "AXVisibleChildren", "AXHeader"] : ["AXChildren"]
    let attributes = try visit.element.read(request.names + lists)
    if let parent = visit.parent {
      if !request.skippedRoles.isDisjoint(with: [attributes.role, attributes.subrole]) { return [] }
      if request.visibleOnly, Viewport.hides(attributes, visit.clip) {
        outcome.nodes[parent].omitted += 1
        return []
      }
    }
    let children = try record(visit, attributes)
    let clip = Viewport.inside(attributes, visit.clip)
    let parent = outcome.nodes.count - 1
    // A table has a scroll area to itself, scroll bars aside.
    let mayBeHuge = attributes.role == "AXScrollArea" && children.count <= 4
    return children.map { Visit(element: $0, parent: parent, clip: clip, mayBeHuge: mayBeHuge) }
  }

  /// Makes the second call, adds the node and gives its children.
  private func record(_ visit: Visit, _ first: Attributes) throws -> [AXUIElement] {
    let element = visit.element
    var attributes = first
    var actions: [String]?
    var collection: (children: [AXUIElement], total: Int, omitted: Int)?
    let wantsValue = request.valueRoles.contains(first.role) && !first.isSecure

    if first["AXVisibleRows"] != nil {
      collection = try rows(of: element, first, visible: "AXVisibleRows", all: "AXRows")
    } else if first["AXVisibleChildren"] != nil, first.role == "AXList" {
      collection = try rows(of: element, first, visible: "AXVisibleChildren", all: "AXChildren")
    } else if wantsValue || visit.mayBeHuge {
      let names = (wantsValue ? ["AXValue"] : []) + (visit.mayBeHuge ? ["AXChildren"] : [])
      attributes.merge(try element.read(names)) { _, second in second }
    }
    if collection == nil, !request.valueRoles.contains(first.role), !request.plainRoles.contains(first.role) {
      actions = try element.actionNames()
    }

    outcome.nodes.append(
      Node(
        element: Snapshot(element, attributes, textLimit: request.textLimit), parent: visit.parent,
        offscreen: Viewport.hides(first, visit.clip), actions: actions, total: collection?.total,
        omitted: collection?.omitted ?? 0))
    // The children of a password field would spell out its text.
    return first.isSecure ? [] : collection?.children ?? elements(in: attributes["AXChildren"])
  }

  private func rows(of element: AXUIElement, _ attributes: Attributes, visible: String, all: String) throws
    -> (children: [AXUIElement], total: Int, omitted: Int)
  {
    let total = try element.count(of: all)
    var rows = elements(in: attributes[visible])
    if !request.visibleOnly, total > rows.count {
      rows = try element.first(min(total, request.maxNodes), of: all)
      if rows.count < total { outcome.truncated = true }
    }
    let header: [AXUIElement] = asElement(attributes["AXHeader"]).map { [$0] } ?? []
    return (children: header + rows, total: total, omitted: max(0, total - rows.count))
  }

  private func withLabels() throws -> Outcome {
    let wanted = Set(outcome.nodes.compactMap { $0.element.links["AXTitleUIElement"] })
    for handle in wanted.subtracting(outcome.nodes.map { $0.element.handle }) {
      let label = try Handles.element(handle)
      guard let kind = try unlessGone({ try label.read(["AXRole", "AXTitle"]) }) else { continue }
      let text = try kind.role == "AXStaticText" ? unlessGone { try label.read(["AXRole", "AXValue"]) } : nil
      outcome.labels.append(Snapshot(label, text ?? kind, textLimit: request.textLimit))
    }
    return outcome
  }
}
