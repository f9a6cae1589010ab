# A LiteLLM proxy that holds the provider's key, so that the class does not. See docs/classroom.md.
model_list:
  - model_name: class
    litellm_params:
      model: os.environ/CLASS_MODEL
      api_key: os.environ/CLASS_PROVIDER_KEY
      # Dollars a day for everyone together, whatever their own keys allow.
      max_budget: 5
      budget_duration: 1d

general_settings:
  master_key: os.environ/LITELLM_MASTER_KEY
