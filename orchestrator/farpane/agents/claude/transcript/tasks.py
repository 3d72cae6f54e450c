"""What the Task tools report. Each call touches one task, and an update gives only its number."""

from msgspec.structs import replace

from farpane.agents.claude.transcript.schema import Outcome
from farpane.agents.lenient import listed, member, string, task
from farpane.agents.transcripts import Tasks


def reported_tasks(outcome: Outcome) -> Tasks | None:
    if status := string(member(outcome.status_change, "to")):
        number = string(outcome.task_id)
        if status == "deleted":
            return None
        creation = f'"task":{{"id":"{number}"'.encode()
        return Tasks((replace(task(f"Task #{number}", status), named_by=creation),))
    named = [each for each in (outcome.task, *listed(outcome.tasks)) if member(each, "subject")]
    tasks = tuple(task(member(each, "subject"), member(each, "status")) for each in named)
    return Tasks(tasks) if tasks else None
