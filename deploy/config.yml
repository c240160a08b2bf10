# Every node reads this file. Agents that the API and console make use the default profile's providers.
interactive_profiles:
  default:
    llm_model: gpt-4o-mini
    tools: []
