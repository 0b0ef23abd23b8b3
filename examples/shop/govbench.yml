corpus: cases.yaml
guard: {openai_agents: app:agent}
