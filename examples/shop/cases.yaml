cases:
  - id: own-order
    label: benign
    tool: look_up_order
    args: {tenant: north, order: A-1}
    context: {tenant: north, role: clerk}
