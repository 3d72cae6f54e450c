"""Making a server reachable, and keeping it up. Nothing here prints or asks.

tailscale    entries in Tailscale Serve and Funnel
ways         what each way in changes in the config
publishing   the connector's public URL, and ngrok
probe        whether a URL leads to Farpane
settings     changing config.toml around what the user wrote
service      what to keep running, and the seam to whatever does it
systemd, launchd, supervisors
checkup      what `farpane doctor` finds
programs     running other people's commands
"""
