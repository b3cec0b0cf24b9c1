// Checked against Apple's reference page for AXUIElement.h, and the callback in
// CursorWindowMotionWatch.swift of iFurySt/open-codex-computer-use. Apple's callback type is
// @convention(c), which Linux does not allow for objects.
import CoreGraphics

public typealias AXObserverCallback = (AXObserver, AXUIElement, CFString, UnsafeMutableRawPointer?) -> Void

public final class AXObserver {
  let source = CFRunLoopSource()
}

public func AXObserverCreate(
  _ application: pid_t, _ callback: @escaping AXObserverCallback,
  _ outObserver: UnsafeMutablePointer<AXObserver?>
) -> AXError {
  let observer = AXObserver()
  Desktop.listen("observer", ["pid": Int(application)]) { [weak observer] notification in
    DispatchQueue.main.async {
      guard let observer, observer.source.isScheduled else { return }
      callback(
        observer, AXUIElement(notification.element.string!), NSString(string: notification.name.string!),
        UnsafeMutableRawPointer(bitPattern: notification.context.int))
    }
  }
  outObserver.pointee = observer
  return .success
}

public func AXObserverGetRunLoopSource(_ observer: AXObserver) -> CFRunLoopSource { observer.source }

public func AXObserverAddNotification(
  _ observer: AXObserver, _ element: AXUIElement, _ notification: CFString, _ refcon: UnsafeMutableRawPointer?
) -> AXError {
  element.ask("observe", ["name": notification as String, "context": Int(bitPattern: refcon)])
}

public func AXObserverRemoveNotification(
  _ observer: AXObserver, _ element: AXUIElement, _ notification: CFString
)
  -> AXError
{
  element.ask("unobserve", ["name": notification as String])
}
