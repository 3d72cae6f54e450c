"""Web Push.

An *occasion* is a reason to push: a session has begun to need the user, or has finished a turn. A *recipient*
is a device that has subscribed. The notifier compares the two whenever either changes, and what a recipient
is still owed goes through the gateway to the worker, the only process that loads pywebpush.
"""
