# Tool choice for the demo servers. Run it with: compere eval examples/evals/demo.yml
cases:
  - say: Can you show me a fun video?
    tool: video/get_video
  - say: Play something to cheer me up.
    tool: video/get_video
  - say: I put in 4000 and got 5200 back. What was my return?
    tool: calculator/calculate_roi
    arguments: { cost: 4000, revenue: 5200 }
  - say: We sell a lamp for 80 and it costs us 50. What is the margin?
    tool: calculator/calculate_margin
    arguments: { revenue: 80, cost: 50 }
  - say: Revenue is 20000 and grows 5 percent a month. Where will it be in 6 months?
    tool: calculator/forecast_revenue
    arguments: { revenue: 20000, growth_percent: 5, periods: 6 }
  - name: a request after small talk
    say: [Good morning!, Have you got a clip I could watch?]
    tool: video/get_video
  - say: What is your name?
    tool: none
  - say: Thanks, that was helpful.
    tool: none
