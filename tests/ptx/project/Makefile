NVCC ?= nvcc
FLAGS = -G -gencode arch=compute_75,code=sm_75 -gencode=arch=compute_90,code=sm_90 \
        --default-stream per-thread

test: main.o kernel.o scale.o
	$(NVCC) $(FLAGS) $^ -o $@ -lcudart

%.o: %.cu
	$(NVCC) $(FLAGS) -dc $< -o $@

%.o: %.cpp
	$(NVCC) $(FLAGS) -c $< -o $@
