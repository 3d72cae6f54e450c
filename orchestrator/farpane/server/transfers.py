"""The HTTP routes that carry bytes. Each is a shell over what an RPC method also calls.

All need a device. A refusal is a status of 400 or more with the body `{reason, message}`.

POST /uploads?session=ID&name=NAME    (or `conversation=ID`)
    The body is the file itself, with Content-Type: application/octet-stream. Answers with an `Uploaded`.
    Refusals: too_large, unknown_session, storage. RPC: `upload.begin`, `upload.append`, `upload.finish`.

POST /dictation
    The body is the recording as the browser made it (WebM, MP4, Ogg, WAV), with its own Content-Type.
    Answers with a `Dictated`. The first call loads the model, and may download it.
    Refusals: dictation_missing, no_speech, bad_audio, too_large, voice_model. RPC: `dictation.transcribe`.

GET /media?upload=ID
GET /media?conversation=ID&path=PATH    (or `session=ID`)
GET /media?conversation=ID&item=ID&image=N
    An upload, an image or video in the project, or an image in the transcript. Rendered HTML holds these
    addresses ready-made. Honours Range and If-None-Match. RPC: `media.read`.
"""
