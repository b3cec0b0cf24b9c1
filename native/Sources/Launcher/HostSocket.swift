import Foundation

struct Trouble: LocalizedError {
  let errorDescription: String?

  init(_ text: String) {
    errorDescription = text
  }
}

enum HostSocket {
  private static let startSeconds = 30
  private static let socketPathBytes = 103

  #if os(macOS)
    private static let streamType = SOCK_STREAM
  #else
    private static let streamType = Int32(SOCK_STREAM.rawValue)
  #endif

  /// Connects to the host, and starts the app first if none is running.
  static func reach(_ socketName: String) throws -> Int32 {
    let home = homeFolder()
    let path = home + "/" + socketName
    try check(home: home, socketPath: path)
    if let running = dial(path) { return running }

    try App.start(home: home)
    let deadline = DispatchTime.now() + .seconds(startSeconds)
    while DispatchTime.now() < deadline {
      if let started = dial(path) { return started }
      usleep(15_000)
    }
    throw Trouble("Offhand did not start within \(startSeconds) s. Run `offhand doctor` to find out why.")
  }

  /// Client configs pass through no shell, so a tilde is expanded here.
  private static func homeFolder() -> String {
    func variable(_ name: String) -> String? {
      App.clientEnvironment[name].flatMap { $0.isEmpty ? nil : $0 }
    }
    var folder = variable("OFFHAND_HOME") ?? "~/.offhand"
    if folder == "~" || folder.hasPrefix("~/") {
      folder = (variable("HOME") ?? NSHomeDirectory()) + String(folder.dropFirst())
    }
    return URL(fileURLWithPath: folder).absoluteURL.standardized.path
  }

  /// Whoever owns the folder would hear all that the client says.
  private static func check(home: String, socketPath: String) throws {
    let bytes = socketPath.utf8.count
    if bytes > socketPathBytes {
      throw Trouble(
        "The socket path \(socketPath) is too long: \(bytes) bytes, where this system allows "
          + "\(socketPathBytes). Set OFFHAND_HOME to a shorter folder.")
    }
    var facts = stat()
    guard stat(home, &facts) == 0 else { return }
    let causes: [(Bool, String)] = [
      (facts.st_mode & S_IFMT != S_IFDIR, "is a file"),
      (facts.st_uid != getuid(), "belongs to another user"),
      (facts.st_mode & S_ISVTX != 0, "is shared by all users"),
    ]
    if let cause = causes.first(where: { $0.0 }) {
      throw Trouble("The state folder \(home) \(cause.1). Set OFFHAND_HOME to a folder of your own.")
    }
  }

  private static func dial(_ path: String) -> Int32? {
    var address = sockaddr_un()
    address.sun_family = sa_family_t(AF_UNIX)
    withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.utf8) }
    let descriptor = socket(AF_UNIX, streamType, 0)
    let status = withUnsafePointer(to: &address) { (pointer: UnsafePointer<sockaddr_un>) -> Int32 in
      pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) {
        connect(descriptor, $0, socklen_t(MemoryLayout<sockaddr_un>.size))
      }
    }
    if status == 0 { return descriptor }
    close(descriptor)
    return nil
  }
}
