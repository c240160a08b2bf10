# A shop whose guide knows the page, shows cards and fills the basket.
#
#   compere serve --config examples/embedding/config.yml
#   python3 -m http.server 8080 --directory examples/embedding
#
# Then open http://localhost:8080.
interactive_profiles:
  guide:
    title: Fell & Fen
    instruction: >-
      You are Maya, the guide of Fell & Fen, an outdoor shop. Answer questions about the product on the
      visitor's page, show products when they are looking for something, and fill their basket when they ask.
    greeting: Hello, I'm Maya. What can I show you?
    suggestions: [Show me your jackets, What do I need for a wet walk?]
    origins: [http://localhost:8080]
    can_end: true
    tools:
      - name: catalogue
        command: node
        args: [catalogue.js]
        shared: true
        allowed_tools: [find_products]
        require_approval: never
    page_tools:
      - name: add_to_basket
        description: Put a product in the visitor's basket.
        parameters: [{ name: product, description: The product's name }]
        require_approval: never
      - name: place_order
        description: Order all that is in the visitor's basket.
        require_approval: always
