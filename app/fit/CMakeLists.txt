find_package(Eigen3 REQUIRED NO_MODULE)
spinseek_module(fit spinseek_plan)
target_link_libraries(spinseek_fit PRIVATE Eigen3::Eigen)
