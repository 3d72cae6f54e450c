"""Help with writing a message.

completions   what "@" can complete to
dictation     speech as text; `transcriber` is the part that runs in a process of its own
"""
