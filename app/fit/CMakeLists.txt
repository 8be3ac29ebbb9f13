spinseek_module(fit spinseek_plan)
