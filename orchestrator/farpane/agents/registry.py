"""Every agent. A new one is a folder and a line here."""

from farpane.agents.claude.agent import ClaudeCode
from farpane.agents.codex.agent import Codex
from farpane.agents.protocol import Agent

AGENTS: dict[str, Agent] = {
    agent.name: agent for agent in [ClaudeCode("claude", "Claude Code"), Codex("codex", "Codex")]
}
