import AppKit
import Foundation

/// The bundle that this program lies in, at Contents/Resources/bin/offhand.
enum App {
  private final class Outcome: @unchecked Sendable {
    let done = DispatchSemaphore(value: 0)
    var error: Error?
  }

  /// As it was at the start, before `start` took anything out.
  static let clientEnvironment = ProcessInfo.processInfo.environment

  /// Settings, and the ways to get other code into the host, are not a client's to choose.
  private static let withheld = "^(OFFHAND_|OPEN_COMPUTER_USE_|OPEN_ZCODE_CUA_|NODE_OPTIONS$|ELECTRON_)"

  private static var location: URL {
    var url = URL(fileURLWithPath: Bundle.main.executablePath ?? CommandLine.arguments[0])
    url.resolveSymlinksInPath()
    for _ in 0..<4 { url.deleteLastPathComponent() }
    return url
  }

  /// Through Launch Services the app holds its own permissions, not those of the client that started it.
  static func start(home: String) throws {
    for name in clientEnvironment.keys where name.range(of: withheld, options: .regularExpression) != nil {
      unsetenv(name)
    }
    let configuration = NSWorkspace.OpenConfiguration()
    configuration.activates = false
    configuration.addsToRecentItems = false
    // One that is running serves another state folder.
    configuration.createsNewApplicationInstance = true
    configuration.arguments = ["--background"]
    configuration.environment = ["OFFHAND_HOME": home]

    let outcome = Outcome()
    NSWorkspace.shared.openApplication(at: location, configuration: configuration) { _, error in
      outcome.error = error
      outcome.done.signal()
    }
    if outcome.done.wait(timeout: .now() + 10) == .success, let error = outcome.error {
      throw Trouble("Offhand could not start: \(error.localizedDescription)")
    }
  }

  /// Every command but `mcp` is the app's own to answer.
  static func become(_ words: [String]) -> Never {
    let program = location.appendingPathComponent("Contents/MacOS/Offhand").path
    let arguments: [UnsafeMutablePointer<CChar>?] = ([program] + words).map { strdup($0) }
    execv(program, arguments + [nil])
    let cause = String(cString: strerror(errno))
    let message = "error: \(program) could not run: \(cause). Link to this command, and do not copy it."
    _ = writeLine(Data(message.utf8), to: STDERR_FILENO)
    exit(1)
  }
}
