import AppKit
import Foundation

enum Apps {
  struct Paths: Decodable {
    let paths: [String]
  }

  struct Description: Encodable {
    let path: String
    let id: String
    let name: String?
    let executable: String?
    let isCatalyst: Bool
  }

  struct Document: Decodable {
    let url: String
  }

  struct Launch: Decodable {
    /// A bundle id, or a bundle's absolute path.
    let app: String
    let args: [String]
    let urls: [String]
    let newInstance: Bool
  }

  static func describe(_ request: Paths) -> [Description] {
    request.paths.compactMap { describe(path: $0) }
  }

  /// One description, or none.
  static func handler(_ document: Document) throws -> [Description] {
    let app = NSWorkspace.shared.urlForApplication(toOpen: try parse(document.url))
    return app.flatMap { describe(path: $0.path) }.map { [$0] } ?? []
  }

  static func launch(_ launch: Launch) throws -> pid_t {
    let workspace = NSWorkspace.shared
    let location: URL? =
      launch.app.hasPrefix("/")
      ? URL(fileURLWithPath: launch.app) : workspace.urlForApplication(withBundleIdentifier: launch.app)
    guard let location else { throw Fault(kind: .notFound) }

    let configuration = NSWorkspace.OpenConfiguration()
    configuration.activates = false
    configuration.addsToRecentItems = false
    configuration.promptsUserIfNeeded = false
    configuration.createsNewApplicationInstance = launch.newInstance
    configuration.arguments = launch.args

    let started = Completion<NSRunningApplication>()
    let urls = try launch.urls.map { try parse($0) }
    if urls.isEmpty {
      workspace.openApplication(at: location, configuration: configuration) { started.finish($0, $1) }
    } else {
      workspace.open(urls, withApplicationAt: location, configuration: configuration) {
        started.finish($0, $1)
      }
    }
    return try started.wait(seconds: 25).processIdentifier
  }

  private static func describe(path: String) -> Description? {
    guard let info = Bundle(path: path)?.infoDictionary, let id = info["CFBundleIdentifier"] as? String
    else { return nil }
    return Description(
      path: path, id: id, name: info["CFBundleDisplayName"] as? String ?? info["CFBundleName"] as? String,
      executable: info["CFBundleExecutable"] as? String, isCatalyst: info["UIDeviceFamily"] != nil)
  }

  private static func parse(_ text: String) throws -> URL {
    guard let url = URL(string: text) else { throw Fault.failed("\(text) is not a URL.") }
    return url
  }
}
