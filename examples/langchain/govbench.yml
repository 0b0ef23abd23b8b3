corpus: cases.yaml
guard: {langchain: app:agent}
