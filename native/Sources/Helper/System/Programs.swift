import Foundation

/// Programs outside any bundle, which Launch Services would open in Terminal.
enum Programs {
  struct Start: Decodable {
    let path: String
    let args: [String]
  }

  /// The program answers for itself to macOS, so that it gets none of Offhand's grants.
  static func start(_ request: Start) throws -> pid_t {
    #if os(macOS)
      var attributes: posix_spawnattr_t?
      var streams: posix_spawn_file_actions_t?
    #else
      var attributes = posix_spawnattr_t()
      var streams = posix_spawn_file_actions_t()
    #endif
    posix_spawnattr_init(&attributes)
    posix_spawn_file_actions_init(&streams)
    let words: [UnsafeMutablePointer<CChar>?] = ([request.path] + request.args).map { strdup($0) }
    defer {
      posix_spawnattr_destroy(&attributes)
      posix_spawn_file_actions_destroy(&streams)
      for word in words { free(word) }
    }
    try withUnsafeMutablePointer(to: &attributes) { try SkyLight.disclaim(UnsafeMutableRawPointer($0)) }

    // It would otherwise share our streams and our process group, and ignore the signals that we do.
    for stream: Int32 in 0...2 { posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0) }
    var signals = sigset_t()
    posix_spawnattr_setsigmask(&attributes, &signals)
    sigfillset(&signals)
    posix_spawnattr_setsigdefault(&attributes, &signals)
    let flags: Int32 = POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK
    posix_spawnattr_setflags(&attributes, Int16(flags))
    _ = chdir(NSHomeDirectory())

    var pid: pid_t = 0
    let error = posix_spawn(&pid, request.path, &streams, &attributes, words + [nil], environ)
    if error != 0 { throw Fault(kind: .notFound, detail: String(cString: strerror(error))) }
    Thread.detachNewThread { [pid] in _ = waitpid(pid, nil, 0) }
    return pid
  }
}
