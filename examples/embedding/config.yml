# compere serve --config examples/embedding/config.yml
# Then serve this folder at http://localhost:8080, for instance with `python3 -m http.server 8080`.
interactive_profiles:
  guide:
    greeting: Hello, I'm Maya. What can I show you?
    origins: [http://localhost:8080]
