"""Watching a pane, and typing into it key by key."""

from farpane.server.calls import Call, method
from farpane.wire.base import Done, SessionParams
from farpane.wire.screens import Activity, PressParams, ScreenView, TypeParams


@method("screen.watch", writes=False)
async def watch_screen(call: Call, params: SessionParams) -> ScreenView:
    view = call.services.roster.session(params.session).screen_view
    current = await view.current()
    call.watcher.keep(f"screen {params.session}", view.watch(call.watcher.notify))
    return current


@method("screen.unwatch", writes=False)
async def unwatch_screen(call: Call, params: SessionParams) -> Done:
    call.watcher.drop(f"screen {params.session}")
    return Done()


@method("screen.press")
async def press(call: Call, params: PressParams) -> Done:
    await call.services.roster.writer(params.session).press(params.key, params.dialog)
    return Done()


@method("screen.type")
async def type_text(call: Call, params: TypeParams) -> Done:
    await call.services.roster.writer(params.session).type(params.text, params.dialog)
    return Done()


@method("activity.watch", writes=False)
async def watch_activity(call: Call, params: SessionParams) -> Activity:
    view = call.services.roster.session(params.session).activity_view
    current = await view.current()
    call.watcher.keep(f"activity {params.session}", view.watch(call.watcher.notify))
    return current


@method("activity.unwatch", writes=False)
async def unwatch_activity(call: Call, params: SessionParams) -> Done:
    call.watcher.drop(f"activity {params.session}")
    return Done()
