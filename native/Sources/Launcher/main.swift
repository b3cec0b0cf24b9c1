// The `offhand` command in the app's bundle, so that a Mac needs no Node. It is the twin of
// main/cli/launcher/, and test/launcher/launcher-contract.ts holds both to the same behaviour.
import Foundation

let sockets: [[String]: String] = [
  ["mcp"]: "offhand.sock",
  ["mcp", "--tools", "offhand"]: "offhand.sock",
  ["mcp", "--tools=offhand"]: "offhand.sock",
  ["mcp", "--tools", "zcode"]: "zcode.sock",
  ["mcp", "--tools=zcode"]: "zcode.sock",
]
let words = Array(CommandLine.arguments.dropFirst())
guard let socketName = sockets[words] else { App.become(words) }

signal(SIGPIPE, SIG_IGN)
let parent = getppid()
let relay = Relay { try HostSocket.reach(socketName) }

readLines(from: STDIN_FILENO, limit: Replies.messageBytes) { line in
  switch line {
  case .whole(let bytes): relay.forward(bytes)
  case .oversized(let head, let tail): relay.refuse(Replies.oversized(head: head, tail: tail))
  }
}

// The end of input may be a script that still wants its replies, or a client that died mid-call.
Thread.detachNewThread { [parent] in
  var output = pollfd(fd: STDOUT_FILENO, events: Int16(POLLOUT), revents: 0)
  while getppid() == parent, Int32(output.revents) & (POLLHUP | POLLERR) == 0 {
    usleep(100_000)
    _ = poll(&output, 1, 0)
  }
  exit(0)
}
relay.finish()
exit(0)
