# yaml-language-server: $schema=../../schema/config.schema.json
#
#   compere interactive start --config examples/configs/config.yml [profile]
#
# Relative paths start from this file's folder. Only the profile in use needs its variables set.
interactive_profiles:
  # Runs as it is: the embedded model, and a server of your own.
  default:
    avatar_id: leo
    instruction: You are Leo, who helps a small shop with its figures.
    suggestions:
      - What is my margin on revenue of 80 with a cost of 50?
    tools:
      - name: calculator
        command: node
        args: [../servers/calculator/server.js]
        allowed_tools: [calculate_margin, forecast_revenue]
        require_approval: never

  # A model served by Ollama. The presenter asks before the first use of a tool.
  ollama:
    llm_model: ollama/qwen3:8b
    tools:
      - command: node
        args: [../servers/video/server.js]

  # A cloud model (GEMINI_API_KEY), a remote MCP server and a webhook.
  museum:
    avatar_id: amara
    llm_model: gemini-2.5-flash
    instruction: Help visitors plan their day at the museum.
    idle_timeout: 5
    tools:
      - name: tickets
        url: ${TICKETS_URL}
        authToken: ${TICKETS_TOKEN}
    webhooks:
      - name: book_tour
        description: Book places on a guided tour.
        url: ${BOOKING_URL}
        api_key: ${BOOKING_KEY}
        require_approval: always
        parameters:
          type: object
          properties:
            day: { type: string, description: The day of the visit }
            people: { type: integer, minimum: 1, maximum: 12 }
          required: [day, people]
