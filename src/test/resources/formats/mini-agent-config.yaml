# The keys of a Mini-Agent config.yaml.
api_key: "minimax-key-0001"  # a comment
api_base: "https://api.minimaxi.com"
model: "MiniMax-M2.5"
provider: "anthropic"
retry:
  enabled: true
  max_retries: 3
max_steps: 100
workspace_dir: "./workspace"
system_prompt_path: "system_prompt.md"
tools:
  enable_bash: true
  mcp:
    connect_timeout: 10.0
