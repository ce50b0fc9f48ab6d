"""Builders of transcript rows, in the shapes that Claude Code writes."""


def text(words):
    return {"type": "text", "text": words}


def call(command, **other_input):
    return {"type": "tool_use", "name": "Bash", "input": {"command": command, **other_input}}


def user(content, **keys):
    return {"type": "user", "message": {"role": "user", "content": content}, **keys}


def assistant(*blocks, **keys):
    return {"type": "assistant", "message": {"role": "assistant", "content": blocks}, **keys}


def prose(words, **keys):
    return assistant(text(words), **keys)


def bash(command, **keys):
    return assistant(call(command), **keys)


def tool_result(output, **keys):
    return user([{"type": "tool_result", "content": output}], **keys)


def queued(prompt, **keys):
    attachment = {"type": "queued_command", "prompt": prompt}
    return {"type": "attachment", "attachment": attachment, **keys}
