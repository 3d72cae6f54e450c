"""The public interface, as Structs. The app's TypeScript types are generated from these.

Times are milliseconds since the epoch. A field named `html` is rendered by the server and safe to
insert; every other string is plain text.
"""
