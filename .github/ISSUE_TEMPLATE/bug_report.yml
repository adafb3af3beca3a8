name: Bug report
description: A call failed or did the wrong thing, or a command does not work.
labels: [bug]
body:
  - type: textarea
    id: what-happened
    attributes:
      label: What happened
      description: Say what you or the agent did, what you expected, and what happened instead.
    validations:
      required: true
  - type: input
    id: app
    attributes:
      label: App
      description: Name the app that the agent worked in, its version, and how it is installed.
      placeholder: LibreOffice Calc 24.2, as a Flatpak
  - type: input
    id: call-id
    attributes:
      label: Call id
      description: If a call failed, copy the `call_id` from its result or from `desktop-tools log`.
  - type: textarea
    id: report
    attributes:
      label: Report
      description: >-
        Run `desktop-tools doctor --report` on that desktop soon after the fault, and paste all of its output.
        It holds no typed text, but it names your agents and apps, so read it first.
      render: text
    validations:
      required: true
