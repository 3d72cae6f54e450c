"""What goes into a message: completions, uploads and dictation."""

from itertools import groupby

from anyio.to_thread import run_sync

from farpane import uploads
from farpane.composing import completions, dictation
from farpane.composing.transcriber import MAX_SECONDS
from farpane.server.calls import Call, method
from farpane.server.reaching import describe_upload, project_of
from farpane.wire.base import Done, Params, SessionParams
from farpane.wire.composing import (
    AppendUploadParams,
    BeginUploadParams,
    Completions,
    ComposerSettings,
    DeleteUploadsParams,
    Dictated,
    DictateParams,
    MentionParams,
    ProjectUploads,
    UploadBegun,
    Uploaded,
    UploadList,
    UploadParams,
)
from farpane.wire.projects import ProjectParams


@method("composer.settings", writes=False)
async def settings(call: Call, params: Params) -> ComposerSettings:
    return ComposerSettings(
        call.services.config.quick_actions, uploads.LIMIT, MAX_SECONDS, dictation.missing()
    )


@method("composer.commands", writes=False)
async def commands(call: Call, params: SessionParams) -> Completions:
    """Everything that "/" can complete to. The client narrows it as the user types."""
    session = call.services.roster.session(params.session)
    project = await project_of(call.services, ProjectParams(session=params.session))
    home = session.lookout.witness.home
    return Completions(await run_sync(session.agent.catalogue.commands, home, project.root))


@method("composer.mentions", writes=False)
async def mentions(call: Call, params: MentionParams) -> Completions:
    session = call.services.roster.session(params.session)
    project = await project_of(call.services, ProjectParams(session=params.session))
    catalogue, home = session.agent.catalogue, session.lookout.witness.home
    return Completions(await run_sync(completions.mentions, catalogue, home, project.root, params.query))


@method("upload.begin")
async def begin_upload(call: Call, params: BeginUploadParams) -> UploadBegun:
    project = await project_of(call.services, params)
    return UploadBegun(await run_sync(uploads.begin_upload, project.root, params.name, params.size))


@method("upload.append", writes=False)  # its begin and its finish are audited
async def append_upload(call: Call, params: AppendUploadParams) -> Done:
    await run_sync(uploads.append_upload, params.id, params.offset, params.data)
    return Done()


@method("upload.finish")
async def finish_upload(call: Call, params: UploadParams) -> Uploaded:
    return describe_upload(await run_sync(uploads.finish_upload, params.id))


@method("uploads.list", writes=False)
async def list_uploads(call: Call, params: Params) -> UploadList:
    found = await run_sync(lambda: sorted(uploads.all_uploads(), key=lambda each: (each.cwd, -each.at)))
    groups = [
        (cwd, list(map(describe_upload, group))) for cwd, group in groupby(found, lambda each: each.cwd)
    ]
    projects = [ProjectUploads(cwd, sum(each.size for each in group), group) for cwd, group in groups]
    return UploadList(sorted(projects, key=lambda project: -project.size))


@method("uploads.delete")
async def delete_uploads(call: Call, params: DeleteUploadsParams) -> Done:
    for id in params.ids:
        await run_sync(uploads.delete_upload, id)
    return Done()


@method("dictation.transcribe", writes=False)
async def transcribe(call: Call, params: DictateParams) -> Dictated:
    return Dictated(await dictation.transcribe(params.audio, call.services.config.voice_model))
